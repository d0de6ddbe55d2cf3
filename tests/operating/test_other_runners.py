"""The same graph on Dask and on a bucket, for real, and on Dataflow as far as a dry run goes."""

import bz2
import json
import pickle
import re
import subprocess
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from distributed import Client, get_task_stream

from kanaforge_pipeline.build import build_model
from kanaforge_pipeline.release.publishing.output import Output
from kanaforge_pipeline.release.publishing.run_ids import new_version
from kanaforge_pipeline.release.publishing.workspace import new_job
from kanaforge_pipeline.runners.beam_options import beam_options
from kanaforge_pipeline.runners.driver import run_build
from kanaforge_pipeline.runners.runners import Runner
from kanaforge_pipeline.settings import BuildSettings, Source
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.transforms.stage import RunTask
from kanaforge_schemas.errors import InputError
from operating.commands import PATIENCE, rows, sentences, wait_for

DEPLOY = Path(__file__).parents[2] / "deploy"
DATAFLOW = ["--runner=DataflowRunner", "--project=p-1", "--region=us-central1"]
TEMP = "--temp_location=gs://some-bucket/tmp"


def test_dask_gives_the_local_runners_rows_and_errors(empty_site, first_build):
    site, found = empty_site, empty_site.folder / "scheduler.json"
    loopback = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    program = "distributed.cli.dask_{}".format
    site.python(
        "-m", program("scheduler"), *loopback, "--port=0", "--scheduler-file", found, **quiet
    )
    address = wait_for(lambda: found.exists() and re.search(r"tcp://[\d.:]+", found.read_text()))[0]
    for name in ("one", "two"):
        worker = [address, *loopback, "--nthreads=1", "--no-nanny", f"--name={name}"]
        site.python("-m", program("worker"), *worker, f"--local-directory={name}", **quiet)
    dask = ["--runner=DaskRunner", f"--dask_client_address={address}"]
    with Client(address) as client:
        client.wait_for_workers(2, PATIENCE)
        with get_task_stream(client) as stream:
            run = site.build(*dask).succeeds()
    assert len({task["worker"] for task in stream.data}) == 2
    assert "INFO read: " in run.log
    assert rows(site.model) == rows(first_build.model)

    (site.folder / "a.txt.bz2").write_bytes(
        bz2.compress((site.folder / "a.txt").read_bytes())[:-40]
    )
    site.build(*dask, "--text=a.txt.bz2").fails_with("a.txt.bz2")


def test_a_whole_build_in_a_bucket_survives_storage_errors(empty_site, first_build, bucket):
    root = "gs://bkt/site"
    for name in ("a.txt", "b.txt"):
        files.write_bytes(f"{root}/corpus/{name}", (empty_site.folder / name).read_bytes())
    settings = """
        {output: model, cache: cache, tokenizer: whitespace, keep_versions: 1,
         sources: [{name: a, text: corpus/a.txt}, {name: b, text: corpus/b*}]}
    """
    files.write_bytes(f"{root}/build.yml", settings.encode())
    build, output = ["build", f"--config={root}/build.yml"], Output(f"{root}/model")

    passing = bucket.fail("^PUT .*counts/4gram", 503, times=1)
    empty_site.run(*build).succeeds()
    assert passing["left"] == 0
    version = output.current()
    folder = output.path("versions", version)
    published = files.list_files(output.path("versions"))
    with files.local_copy(folder, files.list_files(folder)) as copy:
        assert rows(copy) == rows(first_build.model)
    assert "nothing has changed" in empty_site.run(*build).succeeds().output

    for request in ("^PUT .*counts/4gram", "copyTo.*counts/4gram"):
        lasting = bucket.fail(request, 403)
        empty_site.run(*build, "--force").fails_with("counts/4gram", "403")
        lasting["left"] = 0
        assert output.current() == version and output.ids("building") == []
        assert files.list_files(output.path("versions")) == published


def test_the_flex_templates_entry_point_builds_the_job_graph_offline(empty_site):
    (parameter,) = json.loads((DEPLOY / "flex-template-metadata.json").read_text())["parameters"]
    example = (DEPLOY / "build.yml").read_text()
    (empty_site.folder / "build.yml").write_text(
        re.sub(r": (model|cache|corpus/|eval/)", r": gs://my-bucket/\1", example)
    )
    from_launcher = [*DATAFLOW, TEMP, "--template_location=gs://some-bucket/job", "--job_name=j"]
    run = empty_site.python(
        DEPLOY / "launch.py", f"--{parameter['name']}=build.yml", *from_launcher, "--dry_run=True"
    ).succeeds()
    assert run.log == "" and "nothing was read, written or submitted" in run.output


def test_the_dataflow_job_holds_every_stage_and_names_the_image(first_build):
    settings = BuildSettings((Source("a", "text", "gs://some-bucket/a"),), "gs://some-bucket/model")
    options = beam_options([*DATAFLOW, TEMP, "--dry_run=True", "--sdk_container_image=r.io/k:1"])
    job = new_job(settings, new_version())
    graph = Runner(options, settings).run(lambda p: build_model(p, job)).job.proto_pipeline
    names = {transform.unique_name for transform in graph.components.transforms.values()}
    tasks = pq.read_table(first_build.model / "current/reports/tasks")
    functions = {step.partition("/")[2] for step in tasks["step"].to_pylist()}
    assert functions <= {name.split("/")[-2] for name in names if name.endswith("/Run")}
    assert all(b"r.io/k:1" in each.payload for each in graph.components.environments.values())
    assert graph.ByteSize() < 1_000_000  # a job request may have 10 MB


def test_elements_describe_the_corpus_and_do_not_hold_it(tmp_path, monkeypatch):
    """Dataflow allows 1.5 MB for a key and 2 GB for an element."""
    sizes = []
    process = RunTask.process

    def measured(self, group):
        assert isinstance(group[0], int)
        results = process(self, group)
        sizes.extend(len(pickle.dumps(each)) for each in [*group[1], *results])
        return results

    monkeypatch.setattr(RunTask, "process", measured)
    (tmp_path / "a.txt").write_text(sentences(1, 40_000))
    sources = (Source("a", "text", str(tmp_path / "a.txt")),)
    settings = BuildSettings(sources, str(tmp_path / "model"), tokenizer="whitespace")
    summary = run_build(settings, beam_options(["--direct_running_mode=in_memory"]))
    assert summary.rows["counts/4gram"] > 100_000 > max(sizes)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (DATAFLOW, "Dataflow needs --temp_location"),
        ([*DATAFLOW, "--temp_location=gs://b/t", "--dry_run=True"], "must be like gs://bucket/"),
        ([*DATAFLOW, TEMP, "--dry_run=False"], "give --sdk_container_image"),
        (["--dry_run=True"], "need --runner=DataflowRunner"),
    ],
)
def test_a_job_that_cannot_work_is_not_sent(flags, message):
    with pytest.raises(InputError, match=message):
        Runner(beam_options(flags), BuildSettings((), "gs://some-bucket/model"))


def test_dataflow_is_not_given_paths_on_this_machine():
    options = beam_options([*DATAFLOW, TEMP, "--sdk_container_image=r.io/k:1"])
    with pytest.raises(InputError, match=r"cannot reach /data/dev\.tsv"):
        Runner(options, BuildSettings((), "gs://some-bucket/model", dev=("/data/dev.tsv",)))
