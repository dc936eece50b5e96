"""What a program can rely on in the commands, settings and routes, as a set of lines."""

import re

from served import call, serving


def commands(home):
    manual = home.attempt("manual").stdout.replace("\\-", "-")
    command = "whistle"
    for line in manual.splitlines():
        if line.startswith(".SH"):
            command = "whistle"
        elif line.startswith(".SS whistle"):
            command = " ".join(word for word in line.split()[1:] if word.islower() and word[0] != "[")
            yield command
        elif option := re.fullmatch(r"\\fB(-.*)\\fR", line):
            takes = " VALUE" if re.search(r"--\S+ \S", option[1]) else ""
            yield from (f"{command} {flag}{takes}" for flag in re.findall(r"(?<!\S)--?[a-z][\w-]*", option[1]))
    yield from (f"setting {setting['key']}" for setting in home.run("config"))


def fields(schema, schemas, place, is_input):
    """A caller may go on sending what it could, and may rely on what it was given."""
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rsplit("/", 1)[1]]
    for choice in schema.get("anyOf", []) + schema.get("oneOf", []):
        if choice.get("type") == "null" and not is_input:
            yield f"{place} may be null"
        else:
            yield from fields(choice, schemas, place, is_input)
    kinds = schema.get("type", [])
    for kind in [kinds] if isinstance(kinds, str) else kinds:
        yield f"{place} may be null" if kind == "null" and not is_input else f"{place}: {kind}"
    yield from (f"{place} = {value}" for value in schema.get("enum", []) if is_input)
    yield from (f"{place} requires {name}" for name in schema.get("required", []) if is_input)
    for name, member in schema.get("properties", {}).items():
        yield from fields(member, schemas, f"{place}.{name}", is_input)
    if "items" in schema:
        yield from fields(schema["items"], schemas, f"{place}[]", is_input)


def routes(document):
    schemas = document["components"]["schemas"]
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            yield f"{route}: {operation['operationId']}"
            for parameter in operation.get("parameters", []):
                schema = parameter.get("content", {}).get("application/json", parameter)["schema"]
                yield from fields(schema, schemas, f"{route} {parameter['name']}", True)
                if parameter.get("required"):
                    yield f"{route} requires {parameter['name']}"
            for content in operation.get("requestBody", {}).get("content", {}).values():
                yield from fields(content.get("schema", {}), schemas, f"{route} body", True)
            for status, response in operation["responses"].items():
                for content in response.get("content", {}).values():
                    yield from fields(content.get("schema", {}), schemas, f"{route} {status}", False)


def interface(home):
    with serving(home) as url:
        return {*commands(home), *routes(call(url, "openapi.json")[1])}


def breaks(released, now):
    """What has gone, and what an old place newly demands or may leave empty."""
    places = {line.split(": ")[0] for line in released}

    def place(line):
        return found[1] if (found := re.match(r"(.*) (requires \S+|may be null)$", line)) else None

    gone = [f"gone: {line}" for line in released - now if not place(line)]
    return sorted(gone + [f"new: {line}" for line in now - released if place(line) in places])
