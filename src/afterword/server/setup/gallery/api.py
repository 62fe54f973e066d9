from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel

from afterword.core.rubric import Rubric
from afterword.server.platform.accounts.key_auth import KeyAuth, key_author, key_of
from afterword.server.platform.accounts.models import Scope
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.gallery import entries, imports
from afterword.server.setup.rubrics.api import ConfigReply

router = Router(tags=["Templates"])


class ListedTemplate(BaseModel):
    id: str
    name: str
    description: str
    version: int
    origin: str
    rubric: Rubric


class TemplatesReply(BaseModel):
    templates: list[ListedTemplate]


class TemplateImportReply(ConfigReply):
    kept: list[str]


# Omit unset fields, or sending a template's rubric in a PATCH would reset exempt tools and the language.
@router.get(
    "/templates", response=TemplatesReply, exclude_unset=True, auth=KeyAuth(Scope.READ, any_agent=True)
)
def list_templates(request: HttpRequest) -> TemplatesReply:
    """Lists the gallery's templates. `origin` is `afterword`, `team` or a catalogue's name."""
    found = entries.list_templates(within=key_of(request).agent_id)
    return TemplatesReply(templates=list(map(_described, found)))


def _described(listed: entries.GalleryEntry) -> ListedTemplate:
    about = listed.template.model_dump(include={"name", "description", "version"})
    return ListedTemplate(id=listed.id, origin=listed.origin, rubric=listed.template.rubric, **about)


@router.post("/agents/{agent_id}/templates/{template_id}", response=TemplateImportReply)
def import_template(request: HttpRequest, agent_id: str, template_id: str) -> TemplateImportReply:
    """Merges the template, or its newer version, into the rubric. `kept` says where local edits won."""
    agent, listed = find_agent(agent_id), entries.find_template(template_id, key_of(request).agent_id)
    version, kept = imports.import_template(agent, listed, key_author(request))
    return TemplateImportReply(**dict(ConfigReply.of(version)), kept=kept)
