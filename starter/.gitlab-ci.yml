# Checks the course, builds it, and publishes build/site. Solutions never leave the runner.
# Keep this project private: it holds the solutions. To set up, once:
#   1. Settings > General > Visibility > Pages: choose "Everyone", or students cannot see the site.
#   2. Build > Pipeline schedules: add one for each morning, so that what is scheduled goes out.
default:
  image: python:3.13
  cache:
    key: polycop
    paths: [build/cache]
  before_script:
    - apt-get update && apt-get install --yes libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0

# A mistake in what is not out yet must not hold back what is due today.
publish:
  script:
    - make check ARGS=--public
    - make all ARGS=--public
  pages:
    publish: build/site
  artifacts:
    paths: [build/site]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

check what is private too:
  stage: .post
  script:
    - make check
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE != "schedule"
