"""nginx before a test's server, as operators set it up, with TLS."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from string import Template
from types import SimpleNamespace

from tests.servers import eventually, reserve_port

NAME = "pit.test"
"""On the certificate, with localhost. Only the tests' forward proxy can find it."""

_CONFIG = Template(r"""
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    log_format seen '$scheme $host $status $request_method $uri $http_authorization';
    access_log access.log seen;
    ssl_certificate certificate.pem;
    ssl_certificate_key key.pem;
    server {
        listen 127.0.0.1:$plain;
        location / {
            if (!-f $folder/plain) { return 301 https://$host:$secure$request_uri; }
            proxy_pass $upstream;
        }
        location /302/ { rewrite ^/302(.*) https://$host:$secure$1 redirect; }
        location ~ ^/307(.*) { return 307 https://$host:$secure$1$is_args$args; }
        location ~ ^/308(.*) { return 308 https://$host:$secure$1$is_args$args; }
        location /away/ { rewrite ^/away(.*) https://127.0.0.1:$secure$1 permanent; }
        location /circle/ { return 301 $request_uri; }
        location /portal/ { return 302 /sign-in; }
        location /open/ { proxy_pass $upstream/; }
    }
    server {
        listen 127.0.0.1:$secure ssl;
        location / { proxy_pass $upstream; }
        location /down/ { rewrite ^/down(.*) http://$host:$plain/open$1 permanent; }
        location /members/ {
            auth_basic members;
            auth_basic_user_file $folder/members;
            proxy_set_header Authorization "";
            proxy_pass $upstream/;
        }
        location /flaky/ {
            add_header Retry-After 3600 always;
            if (-f $folder/500) { return 500; }
            if (-f $folder/522) { return 522 '<html>Connection timed out</html>'; }
            if (-f $folder/302) { return 302 /maintenance; }
            proxy_pass $upstream/;
        }
    }
}
""")


@contextmanager
def nginx(folder, upstream):
    names = f"subjectAltName=DNS:localhost,DNS:{NAME},IP:127.0.0.1"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=pit"
    files = ["-addext", names, "-keyout", "key.pem", "-out", "certificate.pem"]
    subprocess.run([*make.split(), *files], cwd=folder, check=True, capture_output=True)
    (folder / "members").write_text("ada:{PLAIN}p@ss\n")
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "these tests need nginx"
    with ExitStack() as stack:
        plain, secure = (stack.enter_context(reserve_port()).getsockname()[1] for _ in range(2))
        config = _CONFIG.safe_substitute(
            plain=plain, secure=secure, upstream=upstream, folder=folder
        )
        (folder / "nginx.conf").write_text(config)
        command = [program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
        process = stack.enter_context(subprocess.Popen(command))
        stack.callback(process.terminate)
        eventually(lambda: process.poll() is not None or _listens(secure))
        assert process.poll() is None
        yield SimpleNamespace(
            http=f"http://localhost:{plain}",
            https=f"https://localhost:{secure}",
            folder=folder,
            certificate=str(folder / "certificate.pem"),
            seen=lambda: (folder / "access.log").read_text().splitlines(),
        )


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
