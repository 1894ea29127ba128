# The base images of exported Harbor tasks. docs/harnesses.md has the commands.
FROM python:3.12-bookworm AS wheel
WORKDIR /source
COPY LICENSE README.md pyproject.toml setup.py ./
COPY csrc csrc
COPY graders graders
COPY tasks tasks
COPY tcsexam_fast tcsexam_fast
RUN pip wheel --no-deps --wheel-dir /wheel .

# This base has g++ and make.
FROM python:3.12-bookworm AS plain
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir "$(echo /wheel/*.whl)[sygus]"

# Only Lean's own programs go on PATH: its environment also holds a compiler.
FROM plain AS lean
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
RUN micromamba create --yes --prefix /opt/lean --channel conda-forge 'lean4=4.33' \
    && micromamba clean --all --force-pkgs-dirs --yes \
    && ln -s /opt/lean/bin/lake /opt/lean/bin/lean /usr/local/bin
