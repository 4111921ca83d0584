from expertise.models import imports, installation, jobs, records, studies

__all__ = ["imports", "installation", "jobs", "records", "studies"]
