FROM python:3.13-slim

COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source/
RUN pip install --no-cache-dir --no-deps /source \
    && rm -r /source \
    && useradd --system --create-home --home-dir /var/lib/kille kille

USER kille
WORKDIR /var/lib/kille
ENV KILLE_HOME=/var/lib/kille PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["kille", "serve", "--host", "0.0.0.0"]
