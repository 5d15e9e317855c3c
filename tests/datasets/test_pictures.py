"""Downloads are tested with made-up files, from a server of our own on the loopback address."""

import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pooch
import pytest
from scipy.io import savemat

import manifold_lab as ml
from manifold_lab.datasets import pictures


@pytest.fixture
def site(tmp_path, monkeypatch):
    folder, cache, requests = tmp_path / "site", tmp_path / "cache", []
    folder.mkdir()
    np.savetxt(folder / "zip.train.gz", [[3] + [0.5] * 256, [7] + [-1] * 256])
    np.savetxt(folder / "zip.test.gz", [[9] + [1] * 256])
    savemat(folder / "frey_rawface.mat", {"ff": np.eye(560, 4, dtype=np.uint8)})

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/"
    sums = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in folder.iterdir()}
    files = {name: ([address], sums[name]) for name in sums}
    monkeypatch.setattr(pictures, "FILES", files)
    monkeypatch.setattr(pooch.core, "time", SimpleNamespace(sleep=lambda seconds: None))
    monkeypatch.setattr(pooch, "os_cache", lambda name: cache)
    monkeypatch.delenv("MANIFOLD_LAB_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield SimpleNamespace(
        folder=folder, cache=cache, requests=requests, handler=Handler, files=files
    )
    server.shutdown()
    server.server_close()


def test_usps_is_downloaded_once(site):
    for _ in range(2):
        data = ml.usps()
        assert data.color.tolist() == [3, 7, 9] and data.X[:, 0].tolist() == [0.5, -1, 1]
    assert site.requests == ["/zip.train.gz", "/zip.test.gz"]


def test_the_faces_are_downloaded_one_to_a_row(site):
    assert np.array_equal(ml.frey_faces().X, np.eye(4, 560))


def test_the_users_own_copies_need_no_download(site, monkeypatch):
    monkeypatch.setenv("MANIFOLD_LAB_DATA", str(site.folder))
    assert len(ml.usps()) == 3 and not site.requests


def test_a_download_never_goes_into_the_users_folder(site, tmp_path, monkeypatch):
    (own := tmp_path / "own").mkdir()
    monkeypatch.setenv("MANIFOLD_LAB_DATA", str(own))
    assert len(ml.usps()) == 3 and not list(own.iterdir())


def test_the_users_damaged_copy_is_reported_and_left_alone(site, monkeypatch):
    monkeypatch.setenv("MANIFOLD_LAB_DATA", str(site.folder))
    (site.folder / "zip.train.gz").write_text("mine")
    with pytest.raises(ml.DataUnavailable, match="zip.train.gz is damaged"):
        ml.usps()
    assert (site.folder / "zip.train.gz").read_text() == "mine" and not site.requests


def test_a_damaged_download_is_not_kept(site):
    (site.folder / "zip.train.gz").write_text("a login page")
    with pytest.raises(ml.DataUnavailable, match="checksum"):
        ml.usps()
    assert not list(site.cache.iterdir())


def test_a_file_that_has_gone_is_reported_with_the_servers_answer(site):
    (site.folder / "frey_rawface.mat").unlink()
    with pytest.raises(ml.DataUnavailable, match="404"):
        ml.frey_faces()


def test_with_no_connection_the_error_says_which_files_to_put_where(site):
    site.handler.do_GET = lambda self: None  # hang up
    message = "no connection.*zip.train.gz and zip.test.gz.*MANIFOLD_LAB_DATA"
    with pytest.raises(ml.DataUnavailable, match=message):
        ml.usps()


def start_file(handler):
    handler.send_response(200)
    handler.send_header("Content-Length", "1000")
    handler.end_headers()
    handler.wfile.write(b"the start")


def test_a_download_that_fails_twice_is_tried_again(site):
    serve = site.handler.do_GET
    answers = iter([lambda self: self.send_error(503), start_file, serve])
    site.handler.do_GET = lambda self: next(answers)(self)
    assert np.array_equal(ml.frey_faces().X, np.eye(4, 560))


def test_the_second_address_is_tried_when_the_first_fails(site):
    addresses = site.files["frey_rawface.mat"][0]
    addresses.insert(0, addresses[0] + "moved/")
    assert np.array_equal(ml.frey_faces().X, np.eye(4, 560))
    assert site.requests[0] == "/moved/frey_rawface.mat"


def test_a_file_that_is_cut_off_is_called_so(site):
    site.handler.do_GET = start_file
    with pytest.raises(ml.DataUnavailable, match="cut off|incomplete"):
        ml.frey_faces()
    assert not list(site.cache.iterdir())


@pytest.mark.parametrize("start", [lambda handler: None, start_file], ids=["at once", "midway"])
def test_a_server_that_stalls_is_called_slow(site, monkeypatch, start):
    monkeypatch.setattr(pictures, "TIMEOUT", (5, 0.1))
    site.handler.do_GET = lambda self: (start(self), self.rfile.read(1))  # until the client leaves
    with pytest.raises(ml.DataUnavailable, match="too slow"):
        ml.frey_faces()


def test_an_unusable_cache_folder_is_named_and_the_cure_works(site, monkeypatch):
    site.cache.write_text("a file in the folder's place")
    with pytest.raises(ml.DataUnavailable, match="cache folder .*cache cannot.*MANIFOLD_LAB_DATA"):
        ml.frey_faces()
    monkeypatch.setenv("MANIFOLD_LAB_DATA", str(site.folder))
    assert len(ml.frey_faces()) == 4 and not site.requests


def test_the_bundled_digits_are_labelled_pictures():
    data = ml.digits()
    assert data.X.shape == (1797, 64) and set(data.color) == set(range(10))


def test_the_real_usps_digits_are_all_there(data_file):
    data_file("zip.train.gz"), data_file("zip.test.gz")
    data = ml.usps()
    assert data.X.shape == (9298, 256) and set(data.color) == set(range(10))
    assert (data.X.min(), data.X.max()) == (-1, 1)


def test_the_real_faces_are_all_there(data_file):
    data_file("frey_rawface.mat")
    assert ml.frey_faces().X.shape == (1965, 560)
