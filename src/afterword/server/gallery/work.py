"""What a worker does for the gallery."""

from afterword.server.gallery import catalogues
from afterword.server.gallery.models import Catalogue
from afterword.server.gallery.reading import Reading, read_catalogue
from afterword.server.worker import jobs
from afterword.server.worker.database import in_database


@jobs.handles(catalogues.JOB)
async def read(ticket: jobs.Ticket) -> None:
    catalogue = await in_database(Catalogue.objects.filter(pk=ticket.target).first)
    await in_database(catalogues.record, ticket, await read_catalogue(catalogue) if catalogue else Reading())


@jobs.every("40 3 * * *")
def read_catalogues_again() -> None:
    catalogues.read_soon(Catalogue.objects.all())
