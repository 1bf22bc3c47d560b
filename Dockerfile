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
ENV OWED_HTTP_HOST=0.0.0.0
EXPOSE 3000
HEALTHCHECK --interval=15s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:3000/ready', timeout=5)"]
ENTRYPOINT ["owed"]
CMD ["serve", "airline"]
