"""What a Dataflow job needs, checked before anything is sent to Google."""

import logging
from importlib.util import find_spec

from apache_beam.options.pipeline_options import (
    DebugOptions,
    GoogleCloudOptions,
    PipelineOptions,
    SetupOptions,
    TestOptions,
    WorkerOptions,
)
from apache_beam.options.pipeline_options_validator import PipelineOptionsValidator

from kanaforge_pipeline.runners.image import image_mismatches
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.storage import files
from kanaforge_schemas.errors import InputError

_log = logging.getLogger(__name__)


def is_dry_run(options: PipelineOptions) -> bool:
    """Also corrects the option: to Beam, the text `False` is true."""
    testing = options.view_as(TestOptions)
    testing.dry_run = str(testing.dry_run).lower() not in ("false", "no", "off", "0")
    return bool(testing.dry_run)


def prepare(options: PipelineOptions, settings: BuildSettings) -> None:
    """Refuse what would fail minutes later on the service, and fill in our defaults."""
    if find_spec("apitools") is None:
        raise InputError("Google's libraries are missing: pip install 'kanaforge[gcp]'")
    _check_locations(options)
    for obstacle in _obstacles(options, settings):
        if not is_dry_run(options):
            raise InputError(obstacle)
        _log.warning("a real run would stop here: %s", obstacle)
    setup, debug = options.view_as(SetupOptions), options.view_as(DebugOptions)
    if options.view_as(WorkerOptions).sdk_container_image and setup.sdk_location == "default":
        setup.sdk_location = "container"
    # A process runs one task at a time. More threads would only keep tasks from idle workers.
    debug.number_of_worker_harness_threads = debug.number_of_worker_harness_threads or 1


def _check_locations(options: PipelineOptions) -> None:
    cloud, validator = options.view_as(GoogleCloudOptions), PipelineOptionsValidator(options, None)
    for name in ("project", "region", "temp_location"):
        if not getattr(cloud, name):
            raise InputError(f"Dataflow needs --{name}")
    # Given a bad one, Beam would create a bucket of its own choice, even in a dry run.
    for name in ("temp_location", "staging_location"):
        if (location := getattr(cloud, name)) and validator.validate_gcs_path(cloud, name):
            raise InputError(f"--{name} must be like gs://bucket/folder, not {location}")


def _obstacles(options: PipelineOptions, settings: BuildSettings) -> list[str]:
    found = [
        f"Dataflow's workers cannot reach {path}: use a gs:// path"
        for path in settings.paths
        if files.is_local(path)
    ][:1]
    setup = options.view_as(SetupOptions)
    packaged = (setup.setup_file or setup.extra_packages) and setup.requirements_file
    if image := options.view_as(WorkerOptions).sdk_container_image:
        found += image_mismatches(image)
    elif not packaged:
        found.append(
            "Dataflow's workers need kanaforge and Sudachi's dictionary: give "
            "--sdk_container_image with an image built from deploy/Dockerfile"
        )
    return found
