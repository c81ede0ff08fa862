from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Func, Value


def key_of(url: str | Value) -> Func:
    return Func(url, function="canonical_url", output_field=models.TextField())


class Link(models.Model):
    url = models.TextField()
    url_key = models.GeneratedField(expression=key_of("url"), output_field=models.TextField(), db_persist=True, unique=True)

    def clean(self) -> None:
        if Link.objects.filter(url_key=key_of(Value(self.url))).exclude(pk=self.pk).exists():
            raise ValidationError({"url": "This page is already saved."})
