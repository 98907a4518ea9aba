"""Many steps in one JVM, through files/java/Driver.java."""

import subprocess

from helpers import FILES, run_weka
from wekaseco.plugin.package import find_javac
from wekaseco.weka.jvm import weka_jar


def drive(home, folder, steps, *flags, classpath=(), **options):
    """What each step printed, by the step's key."""
    source = FILES / "java" / "Driver.java"
    subprocess.run([find_javac(), "--release", "8", "-cp", weka_jar(), "-d", folder, source], check=True)
    script = folder / "steps.txt"
    script.write_text(
        "".join("\t".join(map(str, words)) + "\n" for words in steps.values()), encoding="utf-8"
    )
    done = run_weka(
        home, "-XX:TieredStopAtLevel=1", *flags, "Driver", script, classpath=[folder, *classpath], **options
    )
    printed = done.stdout.split("<<<step>>>\n")[1:]
    assert len(printed) == len(steps), done.stdout[-2000:] + done.stderr
    return dict(zip(steps, printed, strict=True))
