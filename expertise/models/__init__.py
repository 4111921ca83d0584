from expertise.models import coverage, enrichment, imports, installation, jobs, records, studies

__all__ = ["coverage", "enrichment", "imports", "installation", "jobs", "records", "studies"]
