FROM python:3.12-slim

WORKDIR /app
COPY pyproject.toml requirements.lock README.md ./
COPY policy policy
COPY guard guard
COPY bot bot
COPY adapters adapters
RUN pip install --no-cache-dir -c requirements.lock '.[postgres]' \
    && useradd --create-home owed \
    && install -d -o owed /home/owed/.cache

USER owed
WORKDIR /home/owed
ENV OWED_HTTP_HOST=0.0.0.0 OWED_WEB_HOST=0.0.0.0
EXPOSE 3000 3001
# /live, since some orchestrators replace what fails this. http.client knows nothing of proxies.
HEALTHCHECK --interval=15s --start-period=60s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', os.getenv('OWED_HTTP_PORT') or 3000, 10); c.request('GET', '/live'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["owed"]
CMD ["serve", "airline", "--wait"]
