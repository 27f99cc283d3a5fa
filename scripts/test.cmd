@echo off
rem Sets up what is missing, then runs the tests. Arguments go to pytest.
setlocal
set "interpreter=py -3"
py -3 --version >nul 2>nul
if errorlevel 1 set "interpreter=python"
if defined PYTHON set interpreter="%PYTHON%"
%interpreter% "%~dp0launch.py" test %*
exit /b %errorlevel%
