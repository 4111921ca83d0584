import numpy as np
import pytest

from recommenders import embeddings


@pytest.fixture
def embedder():
    return embeddings.load_embedder() or pytest.skip("The embedding model cannot be fetched.")


def test_meaning_is_nearer_than_spelling(embedder):
    car, automobile, carp = embedder.embed(["car", "automobile", "carp"])
    assert car @ automobile > car @ carp + 0.2


def test_a_vector_does_not_depend_on_its_companions(embedder):
    together = embedder.embed(["jaguar", "", "word " * 2000])
    assert np.array_equal(together[0], embedder.embed(["jaguar"])[0])
    assert np.linalg.norm(together, axis=1) == pytest.approx([1, 1, 1], abs=1e-5)
    assert embedder.embed([]).shape == (0, 384)


def test_no_embedder_when_the_hub_is_out_of_reach(monkeypatch, tmp_path):
    def unreachable(*_, **__):
        raise OSError("no route")

    monkeypatch.setattr(embeddings, "cache_folder", lambda name: tmp_path)
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", unreachable)
    assert embeddings.load_embedder() is None


def test_the_query_s_sense_draws_texts_together(embedder):
    texts = ["The bank raised its interest rates", "My uncle drove to the bank on Tuesday to ask for a loan"]
    plain, focused = embedder.embed(texts), embedder.embed(texts, "bank")
    assert focused[0] @ focused[1] > plain[0] @ plain[1] + 0.1
    assert np.array_equal(embedder.embed(texts, "jaguar"), plain)
