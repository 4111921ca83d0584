"""Arrays of hashes hardly compress, and trying took a sixth of a generation's time."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("judging", "0001_initial")]

    operations = [
        migrations.RunSQL(f"ALTER TABLE {table} ALTER data SET STORAGE EXTERNAL", migrations.RunSQL.noop)
        for table in ("judging_counts", "judging_storedanalysis")
    ]
