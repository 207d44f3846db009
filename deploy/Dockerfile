FROM python:3.13-slim

COPY requirements.txt requirements-parquet.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt --requirement /source/requirements-parquet.txt
COPY . /source/
RUN pip install --no-cache-dir --no-deps /source \
    && rm -r /source \
    && useradd --system --create-home --home-dir /var/lib/kille kille \
    && install --directory --owner kille /var/cache/kille

USER kille
WORKDIR /var/lib/kille
ENV KILLE_HOME=/var/lib/kille XDG_CACHE_HOME=/var/cache PYTHONUNBUFFERED=1
RUN kille build_sandbox && kille build_manual
EXPOSE 8000
CMD ["kille", "serve", "--host", "0.0.0.0"]
