"""Reads and writes runs on a git remote, by docs/remote-format.md alone."""
import ctypes
import json
import subprocess

PARTS = ["run.json", "entries", "tests", "results", "facets", "failures", "masks"]
RUNS = "refs/unskip/1/top/runs/"


class Hash128(ctypes.Structure):
    _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]


def digest(content):
    function = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
    function.restype = Hash128
    found = function(content, ctypes.c_size_t(len(content)))
    return f"{found.high:016x}{found.low:016x}"


def zstd(content, *flags):
    return subprocess.run(["zstd", "-q", *flags], input=content, capture_output=True, check=True).stdout


def compress(content):
    return zstd(content, f"--stream-size={len(content)}") if content else bytes.fromhex("28b52ffd2000010000")


def read(team, ref):
    return {part: zstd(team.git("cat-file", "blob", f"{ref}:{part}.zst"), "-d") for part in PARTS}


def write_files(team, ref, files):
    blobs = {name: team.git("hash-object", "-w", "--stdin", stdin=content).strip() for name, content in files.items()}
    listing = b"".join(b"100644 blob %s\t%s.zst\n" % (blob, name.encode()) for name, blob in blobs.items())
    tree = team.git("mktree", stdin=listing).decode().strip()
    team.git("update-ref", ref, team.git("commit-tree", "-m", "run", tree).decode().strip())


def write(team, parts, **changes):
    """Writes a run whose digests and name are right, whatever it holds. Gives its name."""
    digests = {part: digest(parts[part]) for part in PARTS[1:]}
    header = {**json.loads(parts["run.json"]), "parts": digests, **changes}
    text = json.dumps(header).encode()
    name = f"{header['stored_at']:016d}-{digest(text)}"
    write_files(team, RUNS + name, {part: compress(content) for part, content in {**parts, "run.json": text}.items()})
    return name
