# One image for Dataflow's workers and for the Flex Template's launcher.
# From the repository's root: docker build -f deploy/Dockerfile -t IMAGE .
# Only the launcher's program is taken from this image, so its Python version does not matter.
FROM gcr.io/dataflow-templates-base/python311-template-launcher-base AS launcher

FROM apache/beam_python3.14_sdk:2.79.0
COPY --from=launcher /opt/google/dataflow/python_template_launcher /opt/google/dataflow/python_template_launcher

COPY pyproject.toml setup.py README.md LICENSE /tmp/kanaforge/
COPY schemas /tmp/kanaforge/schemas
COPY runtime /tmp/kanaforge/runtime
COPY pipeline /tmp/kanaforge/pipeline
# Compiles the hot loops and brings Sudachi's dictionary. Beam must match the image's boot program.
RUN pip install --no-cache-dir "/tmp/kanaforge[gcp]" "apache-beam==2.79.0" \
    && rm -rf /tmp/kanaforge \
    && python -c "import kanaforge_pipeline.build, sudachipy; sudachipy.Dictionary()"

COPY deploy/launch.py /template/launch.py
ENV FLEX_TEMPLATE_PYTHON_PY_FILE=/template/launch.py
# Dataflow starts a process for each core.
ENV OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

ENTRYPOINT ["/opt/apache/beam/boot"]
