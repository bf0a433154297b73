"""The child process of `custom_template`: a JSON request on standard input, the rendered text on standard output."""

import json
import sys
import traceback
from contextlib import suppress

_MEMORY_BYTES = 1024**3


def main() -> None:
    request = json.load(sys.stdin.buffer)
    sys.path[:] = request["path"]
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    from jinja2 import StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    environment = ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    # The same files must give the same bytes.
    del environment.globals["lipsum"], environment.filters["random"]
    try:
        text = environment.from_string(request["template"]).render(request["variables"])
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"]
        line = getattr(error, "lineno", None) or (frames[-1].lineno if frames else 1)
        cause = "A template cannot include other files" if "no loader" in str(error) else str(error).partition("\n")[0]
        sys.exit(f"{line}: {cause.rstrip('.') or type(error).__name__}.")
    sys.stdout.buffer.write(text.encode("utf-8", "replace"))


if __name__ == "__main__":
    main()
