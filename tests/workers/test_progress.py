import numba

from wordkin.workers.progress import progress_bar


def test_a_bar_says_when_it_waits_for_the_compiler(capsys):
    with progress_bar("Waiting", 1, "part", shown=True):
        assert "compiling" not in capsys.readouterr().err
        numba.njit(lambda: 1)()
    assert "compiling" in capsys.readouterr().err
