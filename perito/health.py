from django.db import Error
from django.http import HttpRequest, JsonResponse

from expertise.jobs.presence import worker_running


def health(request: HttpRequest) -> JsonResponse:
    """200 while ratings can be saved. They can without a worker, so its absence is only reported."""
    try:
        return JsonResponse({"database": True, "worker": worker_running()})
    except Error:
        return JsonResponse({"database": False, "worker": False}, status=503)
