FROM python:3.12-slim

# LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home perito \
    && install -d -o perito -m 700 /data

WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir --no-deps -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

USER perito
WORKDIR /data
ENV PERITO_HOME=/data
# The models go into the image, so that every worker has the same ones. The key that this step makes does not.
RUN PERITO_HOME=/tmp/setup perito setup && rm -rf /tmp/setup

EXPOSE 8000
ENTRYPOINT ["perito"]
CMD ["web", "--host", "0.0.0.0"]
