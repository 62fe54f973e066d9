from afterword.cli.main import app

app(prog_name="afterword")
