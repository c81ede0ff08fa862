from django.db.models import Value
from django.http import HttpRequest, JsonResponse
from django.urls import path

from links.models import Link, key_of


def save_link(request: HttpRequest) -> JsonResponse:
    url = request.POST["url"]
    link, created = Link.objects.get_or_create(url_key=key_of(Value(url)), defaults={"url": url})
    return JsonResponse({"id": link.pk}, status=201 if created else 200)


urlpatterns = [path("links", save_link)]
