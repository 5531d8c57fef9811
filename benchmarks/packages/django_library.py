"""Serve a lending library with Django: models in SQLite, URLs, middleware, forms and templates.

The database is in memory and belongs to one thread, so the thread count is ignored.
"""
import zlib

import django
from django import forms
from django.conf import settings
from django.db import connection, models
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template import engines
from django.test import Client
from django.urls import path

AUTHORS = 12
VISITS = 120

settings.configure(
    ALLOWED_HOSTS=["testserver"], ROOT_URLCONF=__name__, SECRET_KEY="only for timing",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    MIDDLEWARE=["django.middleware.security.SecurityMiddleware", "django.middleware.common.CommonMiddleware"],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates"}],
)
django.setup()


class Author(models.Model):
    name = models.CharField(max_length=40)

    class Meta:
        app_label = "library"


class Book(models.Model):
    author = models.ForeignKey(Author, models.CASCADE)
    title = models.CharField(max_length=80)
    pages = models.PositiveIntegerField()

    class Meta:
        app_label = "library"


class BookForm(forms.ModelForm):
    class Meta:
        model = Book
        fields = ("author", "title", "pages")


SHELF = engines["django"].from_string("""<ul>{% for book in books %}<li class="{% cycle 'odd' 'even' %}">
{{ book.title|title }} by {{ book.author.name }}, {{ book.pages }} page{{ book.pages|pluralize }}
<a href="{% url 'shelf' book.author_id %}">more</a></li>{% endfor %}</ul>""")


def shelf(request: HttpRequest, author: int) -> HttpResponse:
    books = Book.objects.filter(author=author, pages__gt=10).select_related("author").order_by("-pages", "id")
    return HttpResponse(SHELF.render({"books": books}))


def add(request: HttpRequest) -> HttpResponse:
    form = BookForm(request.POST)
    if not form.is_valid():
        return HttpResponse(form.as_p(), status=400)
    form.save()
    totals = Book.objects.values("author__name").annotate(total=models.Sum("pages")).order_by("author__name")
    return JsonResponse(dict(totals.values_list("author__name", "total")))


urlpatterns = [path("shelf/<int:author>/", shelf, name="shelf"), path("add/", add)]

with connection.schema_editor() as editor:
    editor.create_model(Author)
    editor.create_model(Book)
Author.objects.bulk_create(Author(name=f"Author <{n}>") for n in range(AUTHORS))
client, crc = Client(), 0
for visit in range(VISITS):
    writer = visit % AUTHORS + 1
    added = client.post("/add/", {"author": writer, "title": f"book & {visit}", "pages": visit * 37 % 500 - 30})
    crc = zlib.crc32(added.content + client.get(f"/shelf/{writer}/").content, crc)
print("django_library", Book.objects.count(), f"{crc:08x}")
