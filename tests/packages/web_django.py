"""A new Django project on SQLite: migrate, serve, and log in to the admin site."""

import os
import socket
import subprocess
import sys
import tempfile

import requests


def manage(*arguments):
    subprocess.run([sys.executable, "manage.py", *arguments], check=True, stdout=subprocess.DEVNULL)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    subprocess.run([sys.executable, "-m", "django", "startproject", "shop", "."], check=True)
    manage("migrate")
    os.environ["DJANGO_SUPERUSER_PASSWORD"] = password = "only for this check"
    manage("createsuperuser", "--noinput", "--username", "admin", "--email", "")

    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = "%s:%d" % probe.getsockname()
    command = [sys.executable, "-u", "manage.py", "runserver", "--noreload", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, requests.Session() as session:
        try:
            assert any(address in line for line in server.stdout)
            url = f"http://{address}/admin/"
            assert "Log in" in session.get(url).text
            form = {"username": "admin", "password": password, "csrfmiddlewaretoken": session.cookies["csrftoken"]}
            assert "Site administration" in session.post(f"{url}login/?next=/admin/", form).text
            form = {"name": "Käufer", "csrfmiddlewaretoken": session.cookies["csrftoken"]}
            assert "was added successfully" in session.post(f"{url}auth/group/add/", form).text
            assert "Käufer" in session.get(f"{url}auth/group/", params={"q": "ufer"}).text
        finally:
            server.terminate()
print("ok")
