"""A small API client for tests."""


class Api:
    def __init__(self, client):
        self.client = client
        self.token = client.post("/api/workspaces").json()["token"]

    def request(self, method, path, body=None, **options):
        headers = {"Authorization": f"Bearer {self.token}", **options.pop("headers", {})}
        return self.client.request(method, f"/api{path}", json=body, headers=headers, **options)

    def call(self, method, path, body=None, **options):
        response = self.request(method, path, body, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def create(self, **recipe):
        return self.call("POST", "/networks", recipe)

    def get(self, network, what=""):
        return self.call("GET", f"/networks/{network['id']}/{what}".rstrip("/"))

    def post(self, network, action, **body):
        return self.call("POST", f"/networks/{network['id']}/{action}", body)

    def patch(self, network, **body):
        return self.call("PATCH", f"/networks/{network['id']}", body)
