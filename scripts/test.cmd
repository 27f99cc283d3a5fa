@rem Sets up what is missing, then runs the tests. Arguments go to pytest.
@py -3 "%~dp0launch.py" test %*
