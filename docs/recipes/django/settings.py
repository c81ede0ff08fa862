SECRET_KEY = "only for this recipe"
ALLOWED_HOSTS = ["testserver"]
INSTALLED_APPS = ["links"]
ROOT_URLCONF = "links.views"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "app.db"}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
