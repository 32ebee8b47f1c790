"""A host on loopback: git's own HTTP server for the repositories, and a mock of GitHub's and GitLab's pull requests."""
import base64
import json
import os
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

REPOSITORY = "team/project"
PROJECT_ID = 7


class Refusal(Exception):
    """A status and a message."""


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def serve(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            status, headers, answer = self.server.answer(self.command, urlsplit(self.path), self.headers, content)
        except Refusal as refusal:
            status, message = refusal.args
            headers, answer = [("WWW-Authenticate", "Basic")], json.dumps({"message": message}).encode()
        self.send_response(status)
        for header in [*headers, ("Content-Length", str(len(answer)))]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(answer)

    do_GET = do_POST = do_PATCH = do_PUT = serve


class Forge(ThreadingHTTPServer):
    """`rights` has "read", "push" or "propose" for each token. A pull request is a dict in `requests`."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder = folder
        self.origin = folder / f"{REPOSITORY}.git"
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.address}"
        self.rights, self.requests = {}, []
        self.before_listing = lambda: None
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def git(self, *arguments):
        done = subprocess.run(["git", *arguments], cwd=self.origin, capture_output=True, text=True, check=True)
        return done.stdout.strip()

    def tip(self, branch):
        return self.git("for-each-ref", "--format=%(objectname)", f"refs/heads/{branch}")

    def runs(self):
        return self.git("for-each-ref", "--format=%(refname)", "refs/unskip/1/top/runs").split()

    def demand(self, headers, right):
        given = headers.get_all("Authorization", [])
        if len(given) > 1:
            raise Refusal(400, "Duplicate header")
        scheme, _, token = "".join(given).partition(" ")
        if scheme.lower() == "basic":
            token = base64.b64decode(token).decode().partition(":")[2]
        if token not in self.rights:
            raise Refusal(401, "Bad credentials")
        if right not in self.rights[token]:
            raise Refusal(403, "Forbidden")

    def answer(self, method, url, headers, content):
        if not url.path.startswith("/api/"):
            self.demand(headers, "push" if "git-receive-pack" in url.geturl() else "read")
            return self.answer_git(method, url, headers, content)
        self.demand(headers, "read" if method == "GET" else "propose")
        found = re.fullmatch(self.path + r"(?:/(\d+))?", url.path)
        if not found or method not in ([self.update_method] if found[1] else ["GET", "POST"]):
            raise Refusal(404, "Not Found")
        if method == "GET":
            self.before_listing()
            answer = [self.show(each) for each in self.requests[::-1] if self.fits(each, dict(parse_qsl(url.query)))]
        else:
            assert headers["Content-Type"] == "application/json"
            answer = self.show(self.change(found[1], json.loads(content)))
        return 200, [], json.dumps(answer).encode()

    def answer_git(self, method, url, headers, content):
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": headers.get("Git-Protocol", ""),
            "HTTP_CONTENT_ENCODING": headers.get("Content-Encoding", ""),
            "CONTENT_TYPE": headers.get("Content-Type", ""),
            "REMOTE_USER": "job",
            "REQUEST_METHOD": method,
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
        }
        output = subprocess.run(["git", "http-backend"], env=variables, input=content, capture_output=True).stdout
        head, _, answer = output.partition(b"\r\n\r\n")
        fields = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(fields.pop("Status", "200")[:3]), list(fields.items()), answer

    def add(self, **fields):
        request = {"number": len(self.requests) + 1, "state": "open", "is_fork": False, "text": None, **fields}
        self.requests.append(request)
        return request

    def change(self, number, values):
        fields = {self.names[key]: value for key, value in values.items()}
        if len(fields.get("text", "").encode()) > self.most_bytes:
            raise Refusal(422, "too long")
        if "state" in fields:
            fields["state"] = {self.word_for_closing: "closed"}[fields["state"]]
        if number:
            request = self.requests[int(number) - 1]
            request.update(fields)
            return request
        rivals = [each for each in self.requests if each["state"] == "open" and not each["is_fork"]]
        if fields["branch"] in [each["branch"] for each in rivals]:
            raise Refusal(422, "one is open already")
        if not (fields["title"] and self.tip(fields["branch"]) and self.tip(fields["base"])):
            raise Refusal(422, "no such branch")
        return self.add(**fields)

    def commit_of(self, request):
        return request.get("merged_commit") or self.tip(request["branch"])


class GitHubForge(Forge):
    path = f"/api/v3/repos/{REPOSITORY}/pulls"
    update_method = "PATCH"
    word_for_closing = "closed"
    most_bytes = 65_536
    names = {"head": "branch", "base": "base", "title": "title", "body": "text", "state": "state"}

    def fits(self, request, query):
        has_state = query.get("state", "open") in ("all", request["state"])
        return has_state and query["head"] == f"team:{request['branch']}"

    def show(self, request):
        repository = "team/fork" if request["is_fork"] else REPOSITORY
        return {
            "number": request["number"],
            "state": "open" if request["state"] == "open" else "closed",
            "merged_at": "2026-01-01T00:00:00Z" if request["state"] == "merged" else None,
            "head": {"sha": self.commit_of(request), "repo": {"full_name": repository}},
            "body": request["text"],
            "html_url": f"{self.url}/{REPOSITORY}/pull/{request['number']}",
        }


class GitLabForge(Forge):
    path = f"/api/v4/projects/{PROJECT_ID}/merge_requests"
    update_method = "PUT"
    word_for_closing = "close"
    most_bytes = 1_048_576
    names = {
        "source_branch": "branch",
        "target_branch": "base",
        "title": "title",
        "description": "text",
        "state_event": "state",
        "remove_source_branch": "removes_branch",
    }

    def fits(self, request, query):
        return query.get("state", "all") == "all" and query["source_branch"] == request["branch"]

    def show(self, request):
        return {
            "id": 1000 + request["number"],
            "iid": request["number"],
            "state": "opened" if request["state"] == "open" else request["state"],
            "sha": self.commit_of(request),
            "source_project_id": PROJECT_ID + 1 if request["is_fork"] else PROJECT_ID,
            "description": request["text"],
            "web_url": f"{self.url}/{REPOSITORY}/-/merge_requests/{request['number']}",
        }
