# A build on Dataflow. Put this file in the bucket: relative paths start from its folder.
output: model
cache: cache
prune_cache: true

sources:
  - wikipedia: corpus/wikipedia
  - aozora: corpus/aozora
  - name: chat
    text: corpus/chat/*.txt

dev: eval/dev.tsv
must: eval/must.txt

beam:
  runner: DataflowRunner
  project: my-project
  region: asia-northeast1
  service_account_email: kanaforge@my-project.iam.gserviceaccount.com
  temp_location: gs://my-bucket/kanaforge/tmp
  staging_location: gs://my-bucket/kanaforge/staging
  sdk_container_image: asia-northeast1-docker.pkg.dev/my-project/images/kanaforge:0.2.0-py3.14-beam2.79.0
  machine_type: n2-highmem-8
  disk_size_gb: 100
  # An element is a task of many seconds, which autoscaling takes for very little work.
  autoscaling_algorithm: NONE
  num_workers: 4
