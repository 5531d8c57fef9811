"""Flask and Jinja2 under waitress, with requests as the client."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import flask
import requests
import waitress

app = flask.Flask(__name__)
app.secret_key = "only for this check"


@app.get("/hello/<name>")
def hello(name):
    flask.session["visits"] = flask.session.get("visits", 0) + 1
    template = "{% for word in words %}<b>{{ word | title }}</b>{% endfor %} {{ session.visits }}"
    return flask.render_template_string(template, words=["hello", name])


@app.post("/sum")
def total():
    return {"sum": sum(flask.request.json)}


@app.post("/upload")
def upload():
    return flask.request.files["file"].read()[::-1]


logging.getLogger("waitress.queue").setLevel(logging.ERROR)
server = waitress.create_server(app, host="127.0.0.1", port=0, threads=4)
threading.Thread(target=server.run, daemon=True).start()
url = f"http://127.0.0.1:{server.effective_port}"

with requests.Session() as session:
    assert session.get(f"{url}/hello/<é>").text == "<b>Hello</b><b>&lt;É&gt;</b> 1"
    assert session.get(f"{url}/hello/you").text.endswith(" 2")
    assert session.get(f"{url}/missing").status_code == 404
    data = bytes(range(256)) * 8000
    assert session.post(f"{url}/upload", files={"file": data}).content == data[::-1]
with ThreadPoolExecutor(4) as pool:
    sums = list(pool.map(lambda n: requests.post(f"{url}/sum", json=list(range(n))).json()["sum"], range(300)))
assert sums == [n * (n - 1) // 2 for n in range(300)]
print("ok")
