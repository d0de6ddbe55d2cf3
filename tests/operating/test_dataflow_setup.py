"""Mistakes that Dataflow would show late or never: an image that does not fit, a lost identity."""

import re
from pathlib import Path

import pytest
from apache_beam.internal.gcp import auth
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import GoogleCloudOptions

from kanaforge_pipeline.cli import main
from kanaforge_pipeline.runners import dataflow
from kanaforge_pipeline.runners.beam_options import beam_options
from kanaforge_pipeline.runners.image import DOCKERFILE_VERSIONS, image_mismatches
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.storage import files
from kanaforge_schemas.errors import InputError

ROOT = Path(__file__).parents[2]
ACCOUNT = "builder@p-1.iam.gserviceaccount.com"


def test_the_dockerfile_the_example_and_the_guide_agree_with_this_installation():
    base = "FROM apache/beam_python{Python}_sdk:{Beam}".format(**DOCKERFILE_VERSIONS)
    assert base in (ROOT / "deploy/Dockerfile").read_text()
    for path in ("deploy/build.yml", "docs/dataflow.md"):
        (image,) = re.findall(r"images/kanaforge:\S+", (ROOT / path).read_text())
        assert image_mismatches(image) == []


@pytest.mark.parametrize(
    ("image", "message"),
    [
        ("r.io/k:1-py3.11", "has Python 3.14, but the image .* has 3.11"),
        ("r.io/beam_python3.14_sdk:2.60.0", "has Beam .* has 2.60.0"),
        ("r.io/kanaforge:0.1.0", "has kanaforge .* has 0.1.0"),
    ],
)
def test_an_image_of_other_versions_is_refused(image, message):
    flags = ["--project=p-1", "--region=us-central1", "--temp_location=gs://some-bucket/tmp"]
    options = beam_options([*flags, f"--sdk_container_image={image}"])
    with pytest.raises(InputError, match=message):
        dataflow.prepare(options, BuildSettings((), "gs://some-bucket/model"))


@pytest.fixture
def identities(bucket, monkeypatch):
    """Whom Beam is asked to impersonate, at each call for credentials."""
    asked = []

    def record(options):
        asked.append(options.view_as(GoogleCloudOptions).impersonate_service_account)

    monkeypatch.setattr(auth, "get_service_credentials", record)
    monkeypatch.setattr(FileSystems, "_pipeline_options", beam_options())
    return asked


def test_an_identity_in_a_buckets_build_file_is_refused(identities, capsys):
    content = f"beam:\n  impersonate_service_account: {ACCOUNT}\n"
    files.write_bytes("gs://bkt/build.yml", content.encode())
    assert main(["versions", "--config=gs://bkt/build.yml"]) == 1
    assert re.search("line 2: .* the flag --impersonate_service_account", capsys.readouterr().err)


def test_an_identity_as_a_flag_already_reads_the_build_file(identities):
    flag = f"--impersonate_service_account={ACCOUNT}"
    assert main(["build", "--config=gs://bkt/absent.yml", flag]) == 1
    assert identities[0] == ACCOUNT


def test_an_identity_in_a_local_build_file_serves_every_command(identities, tmp_path):
    config = tmp_path / "build.yml"
    config.write_text(f"output: gs://bkt/m\nbeam: {{impersonate_service_account: {ACCOUNT}}}")
    assert main(["rollback", f"--config={config}"]) == 1
    assert identities[0] == ACCOUNT
