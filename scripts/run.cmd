@rem Sets up what is missing, then opens the window. Arguments go to desktop-search.
@py -3 "%~dp0launch.py" run %*
