"""Generated commands leave the same files and print the same text as in real bash, or are refused."""

import os
import re
import shutil
import subprocess
from random import Random

import pytest

from toolkits import World
from toolkits.programming import Terminal

BASH = shutil.which("bash")
VERSIONS = "bash --version; ls --version; sed --version; grep --version; find --version"
pytestmark = pytest.mark.skipif(
    not BASH or subprocess.run([BASH, "-c", VERSIONS], capture_output=True, text=True).stdout.count("GNU ") < 5,
    reason="needs bash and the GNU tools",
)

FILES = {
    "a1.log": "one two\nTwo 22\n\nthree.x\n",
    "a2.log": "b\na\na\nab ab",
    "a3.txt": "x=1\n",
    "b 1.log": "spaced\n",
    ".h1": "hidden\n",
    "d/a1.log": "inner one\n",
    "d/b2.txt": "",
    "d/d/a3.log": "deep\n",
}
LINKS = {"ln": "d", "lf": "a1.log"}
# A slash only ever follows a letter, and a dot only ever precedes one, so no word can name a place outside the folder.
FOLDERS = [*[""] * 8, "d/", '"d/"', "d/d/", "ln/", "$D/", "{d,e}/"]
STEMS = [
    "a",
    "a",
    "b",
    "*",
    "?",
    "[ab]",
    "[!a]",
    "{a,b}",
    "'a'",
    '"b "',
    "b\\ ",
    "$A",
    "${A}",
    '"$S"',
    "$S",
    "$G",
    '"*"',
    "$E",
    ".h",
]
DIGITS = [
    "1",
    "2",
    "",
    "*",
    "?",
    "[^1]",
    "[1-2]",
    "[[:digit:]]",
    "{1..3}",
    "{1,{2,3}}",
    "{03..1}",
    "$(echo 1 2)",
    '""',
    "['1'-]",
]
ENDINGS = [".log", ".log", ".txt", "*", "*", "", ".{log,txt}", ".l?g"]
NAMES = [
    *(name for name in FILES if " " not in name),
    "d",
    "d/",
    "e",
    "e/",
    "ln",
    "ln/",
    "lf",
    "new",
    "*",
    "d/*",
    "ln/*",
    '"$E"',
    "$(ls d)",
]
REGEX = [
    "a",
    "b",
    "o",
    "t",
    "e",
    " ",
    ".",
    "[a-c]",
    "[^o]",
    "\\w",
    "[[:digit:]]",
    "(a|ab)",
    "\\(o\\)",
    "\\.",
    "^",
    "$",
    "\\b",
    "|",
    "\\|",
]
REPEATS = ["", "", "", "", "*", "+", "?", "\\+", "{2}", "\\{1,2\\}"]
GREP_OPTIONS = ["", "-E", "-v", "-iE", "-c", "-n", "-w", "-oE", "-F", "-x", "-A1", "-nB1", "-vC1"]
OUTSIDE = re.compile(r"~|(?<![0-9])\.\.|(^|\s)/")
SETUP = "A=a; D=d; E=; S='b 1'; G='a*'; "


def word(rng):
    return rng.choice(NAMES) if rng.random() < 0.45 else "".join(map(rng.choice, (FOLDERS, STEMS, DIGITS, ENDINGS)))


def regex(rng):
    return "".join(rng.choice(REGEX) + rng.choice(REPEATS) for _ in range(rng.randint(1, 3)))


def text_filter(rng):
    grep = f"grep {rng.choice(GREP_OPTIONS)} '{regex(rng)}'"
    sed = f"sed {rng.choice(['', '-E'])} 's/{regex(rng)}/{rng.choice(['X', '<&>', ''])}/{rng.choice(['', 'g'])}'"
    plain = [
        "head -n 2",
        "head -n -1",
        "tail -1",
        "tail -n +2",
        "head -c 5",
        "wc -l",
        "wc",
        "sort",
        "sort -ru",
        "cat -n",
        "sed -n 2,3p",
        "sed -n '$p'",
        "sed -n '3,$p'",
        f"sed -n '/{regex(rng)}/p'",
    ]
    return rng.choice([grep, grep, sed, sed, f"sed '/{regex(rng)}/d'", "uniq -c", "base64", *rng.sample(plain, 4)])


def command(rng):
    one, two = word(rng), word(rng)
    return rng.choice(
        [
            f"echo {one} {two}",
            f'X={one}; echo "$X" $X',
            f"rm {rng.choice(['', '-f', '-r', '-rf'])} {one}",
            f"{rng.choice(['cp', 'cp -r', 'mv', 'ln -s'])} {one} {two}",
            f"{rng.choice(['touch', 'mkdir', 'mkdir -p', 'rmdir', 'cat', 'ls', 'ls -d', 'ls -R', 'readlink'])} {one}",
            f"cat {one} | {text_filter(rng)}",
            f"cat a1.log a2.log | {text_filter(rng)} | {text_filter(rng)}",
            f"{text_filter(rng)} {rng.choice(list(FILES)[:3])} {rng.choice(['>', '>>'])} {two}",
            f"echo {one} | xargs {rng.choice(['rm', '-I{} rm {}', '-r -I % echo [%]'])}",
            f"find d -name '{rng.choice(['a*', 'z'])}' -print0 | xargs -0 rm",
            f"grep -A1 {rng.choice(['-n', '-h', '-c'])} {rng.choice('abo')} a1.log a3.txt a2.log",
            f"grep -r {rng.choice(['--include=a1*', '--exclude-dir=d', '--exclude-dir e'])} e d a1.log | sort",
            f"find d -name '{rng.choice(['a*', '*.txt', '[^a]*', '?'])}' {rng.choice(['-delete', '| sort'])}",
            f"cd d {rng.choice(['&&', '|', '||'])} echo {one}",
            f"sh -c 'cd d; echo $A'; echo {one}",
        ]
    )


def line(rng):
    text = SETUP + command(rng) + (rng.choice(["; ", " && ", " || "]) + command(rng) if rng.random() < 0.4 else "")
    # A regular expression can look like such a path, though it is none.
    return line(rng) if OUTSIDE.search(text) else text


def in_bash(text, folder):
    assert not OUTSIDE.search(text)
    for name, content in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    (folder / "e").mkdir()
    for name, target in LINKS.items():
        (folder / name).symlink_to(target)
    environment = {"HOME": str(folder), "PATH": os.defpath, "LC_ALL": "C"}
    done = subprocess.run(
        [BASH, "--norc", "-c", text],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    files = {
        str(path.relative_to(folder)): f"-> {os.readlink(path)}"  # noqa: PTH115 (a Path drops a final slash)
        if path.is_symlink()
        else None
        if path.is_dir()
        else path.read_text("utf-8")
        for path in folder.rglob("*")
    }
    return done.stdout.rstrip("\n"), done.returncode == 0, files


def emulated(text):
    """None if it is refused."""
    world = World(0, [Terminal])
    disk, top = world[Terminal].disk, "/tmp/scratch"
    world[Terminal].machine.folder = top
    disk.folders.add(f"{top}/e")
    for name, content in FILES.items():
        disk.put(f"{top}/{name}", content)
    for name, target in LINKS.items():
        disk.put_link(f"{top}/{name}", target)
    result = world.call("terminal_run", {"command": text})
    if re.search(r"supported|is gone", result.text):
        return None
    found = {path.removeprefix(f"{top}/"): disk.find(path) for path in disk.paths() if path.startswith(f"{top}/")}
    files = {name: file and (f"-> {file.link}" if file.link else file.content) for name, file in found.items()}
    return ("", False, files) if result.failed else (result.data["output"], result.data["exit_code"] == 0, files)


@pytest.mark.parametrize("seed", range(4))
def test_the_shell_does_what_bash_does_or_refuses(seed, tmp_path):
    rng, compared = Random(seed), 0
    for index in range(100):
        text = line(rng)
        if (ours := emulated(text)) is not None:
            assert ours == in_bash(text, tmp_path / str(index)), text
            compared += 1
    assert compared >= 70
