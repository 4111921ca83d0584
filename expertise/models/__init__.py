from expertise.models import installation, jobs, records, studies

__all__ = ["installation", "jobs", "records", "studies"]
