import codecs
from itertools import chain

from django.http import FileResponse, HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.http import content_disposition_header

from expertise.access import study_view
from expertise.errors import Refusal
from expertise.models.studies import Study
from judging.exports.exporting import export, export_zip
from judging.exports.kinds import EXPORTS
from judging.exports.selection import Selection, describe_pools

TYPES = {"csv": "text/csv; charset=utf-8", "zip": "application/zip"}


@study_view
def exports(request: HttpRequest, study: Study) -> HttpResponseBase:
    """A download is a POST, because it is logged and may freeze pools."""
    if request.method != "POST":
        context = {"study": study, "exports": EXPORTS, "pools": describe_pools(Selection(study))}
        return render(request, "console/exports.html", context)
    fields = request.POST
    kind = fields.get("kind") or fields.get("split", "")
    if kind not in EXPORTS or ("split" in fields and not EXPORTS[kind].split_by):
        raise Refusal("Choose an export from the list.")
    researcher = fields.get("researcher", "").strip()
    selection = Selection(study, researcher, "", "finished_only" in fields, "without_flagged" in fields)
    name, extension = f"{study.slug}-{kind}", EXPORTS[kind].extension
    if "split" in fields:
        return FileResponse(export_zip(kind, selection, request.user), as_attachment=True, filename=f"{name}.zip")
    # Without this mark, Excel garbles every accent.
    mark = [codecs.BOM_UTF8] if extension == "csv" else []
    return StreamingHttpResponse(
        chain(mark, export(kind, selection, request.user)),
        content_type=TYPES.get(extension, "text/plain; charset=utf-8"),
        headers={"Content-Disposition": content_disposition_header(True, f"{name}.{extension}")},
    )
