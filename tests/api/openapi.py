"""The API's calls as its own schema lists them, so that a new route is tested without being named."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    examples: list

    def __str__(self):
        return f"{self.method} {self.path}"

    def send(self, api, network, body):
        path = self.path.removeprefix("/api").replace("{network_id}", network["id"]).replace("{index}", "0")
        return api.request(self.method, path, body)


def _examples(body, schemas):
    """The named examples, else the one that /docs puts together from the fields' own."""
    fields = schemas.get(body.get("schema", {}).get("$ref", "").rpartition("/")[2], {}).get("properties", {})
    assembled = {name: field["examples"][0] for name, field in fields.items() if "examples" in field}
    return [example["value"] for example in body.get("examples", {}).values()] or ([assembled] if assembled else [])


def operations(schema):
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
            yield Operation(method.upper(), path, _examples(body, schema["components"]["schemas"]))
