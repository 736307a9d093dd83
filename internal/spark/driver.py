"""Has Spark run groupby's map and reduce tasks, and shuffle states between them.

It reads plan.json from its own folder, and leaves report.json there. States are opaque bytes here.
"""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from pyspark import AccumulatorParam, SparkContext, SparkFiles, StorageLevel, TaskContext

# A state travels in pieces, so that no record is too large for Spark or for memory.
PIECE = 4 << 20
# A task's own message comes back inside a Java stack trace, in hex so that nothing mangles it.
FAILURE = re.compile(r"groupby-failure:(-?\d+):([0-9a-f]*):")


class NotesByTask(AccumulatorParam):
    """Keeps one list for each task, however often it is retried."""

    def zero(self, value):
        return {}

    def addInPlace(self, notes, more):
        notes.update(more)
        return notes


def groupby(plan, notes, task, command, *args):
    binary = SparkFiles.get(os.path.basename(plan["binary"]))
    cpus = TaskContext.get().cpus()
    # Relative paths stay relative, as they show in filename() and in name=value columns.
    folder = plan["working_dir"] if os.path.isdir(plan["working_dir"]) else None
    line = [os.path.abspath(binary), command, f"--workers={cpus}", f"--memory={cpus}GiB", *args]
    done = subprocess.run(line, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    said = done.stderr.decode(errors="replace")
    if done.returncode != 0:
        problem = said.rpartition("groupby: ")[2].strip() or f"groupby {command} ended with status {done.returncode}"
        raise RuntimeError(f"groupby-failure:{done.returncode}:{f'{task}: {problem}'.encode().hex()}:")
    notes.add({task: re.findall(r"^groupby: note: (.*)", said, re.MULTILINE)})


def scratch():
    """Spark removes its own folder even when a task is killed."""
    return tempfile.TemporaryDirectory(dir=os.path.abspath(SparkFiles.getRootDirectory()))


def pieces(path):
    with open(path, "rb") as file:
        while piece := file.read(PIECE):
            yield file.tell() - len(piece), piece


def map_shard(plan, notes, shard):
    with scratch() as folder:
        part = f"{shard}/{plan['shards']}"
        groupby(plan, notes, f"shard {part}", "partial", *(plan["partial_flags"] or []), f"--shard={part}",
                f"--run-id={plan['id']}-{shard}", f"--buckets={plan['buckets']}", f"--output={folder}", "--", *plan["inputs"])
        for bucket in range(plan["buckets"]):
            for offset, piece in pieces(Path(folder, f"{bucket}.state")):
                yield bucket, (shard, offset, piece)


def reduce_bucket(plan, notes, bucket, records):
    with scratch() as folder:
        for _, (shard, offset, piece) in records:
            path = Path(folder, f"shard-{shard}.state")
            with open(path, "r+b" if path.exists() else "wb") as file:
                file.seek(offset)
                file.write(piece)
        merged = Path(folder, "merged")
        target = [f"--output={plan['parts'][bucket]}"] if plan["parts"] else ["--partial", f"--output={merged}"]
        groupby(plan, notes, f"bucket {bucket}", "merge", *(plan["merge_flags"] or []), *target, folder)
        if not plan["parts"]:
            yield from (piece for _, piece in pieces(merged))


def run(context, plan, notes, states):
    context.addFile(plan["binary"])
    reduced = (
        context.parallelize(range(1, plan["shards"] + 1), plan["shards"])
        .flatMap(lambda shard: map_shard(plan, notes, shard))
        .partitionBy(plan["buckets"], lambda bucket: bucket)
        .mapPartitionsWithIndex(lambda bucket, records: reduce_bucket(plan, notes, bucket, records))
        .persist(StorageLevel.DISK_ONLY)
    )
    # All reducers run at once; their states then come here one at a time.
    reduced.count()
    if not plan["parts"]:
        with open(states, "wb") as file:
            file.writelines(reduced.toLocalIterator(prefetchPartitions=True))


def summarize(by_task):
    """Lists each note once, with the tasks that made it."""
    tasks = {}
    for task, notes in sorted(by_task.items()):
        for note in notes:
            tasks.setdefault(note, []).append(task)
    return [f"{names[0] if len(names) == 1 else f'each of {len(names)} tasks'}: {note}" for note, names in tasks.items()]


def main():
    here = Path(__file__).parent
    plan = json.loads((here / "plan.json").read_text(encoding="utf-8"))
    with SparkContext() as context:
        notes = context.accumulator({}, NotesByTask())
        try:
            run(context, plan, notes, here / "reduced.state")
            report = {"notes": summarize(notes.value)}
        except Exception as error:
            if not (failure := FAILURE.search(str(error))):
                raise
            report = {"status": int(failure[1]), "failure": bytes.fromhex(failure[2]).decode()}
    (here / "report.json").write_text(json.dumps(report))


main()
