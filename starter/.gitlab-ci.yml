# Checks the course, builds it, and publishes build/site. Solutions never leave the runner.
# Keep this project private: it holds the solutions. To set up, once:
#   1. Settings > General > Visibility > Pages: choose "Everyone", or students cannot see the site.
#   2. Build > Pipeline schedules: add one for each morning, so that what is scheduled goes out.
publish:
  image: python:3.13
  cache:
    key: polycop
    paths: [build/cache]
  script:
    - apt-get update && apt-get install --yes libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
    - make check
    - make all
  pages:
    publish: build/site
  artifacts:
    paths: [build/site]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
