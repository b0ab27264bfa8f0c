"""A Galaxy history, driven through the API requests that Galaxy's forms send."""

import json
import time

from .wrappers import WORKFLOWS, WRAPPER_DIRECTORY

GALAXY_TEST_DATA = WRAPPER_DIRECTORY / "test-data"
TERMINAL_STATES = {"ok", "error", "skipped", "paused", "deleted"}


def wait_until(is_done):
    deadline = time.monotonic() + 1200
    while not is_done():
        assert time.monotonic() < deadline, "Galaxy did not finish"
        time.sleep(1)


class History:
    def __init__(self, server):
        self.call_api = server.call_api
        self.id = server.call_api("histories", {"name": "test"})["id"]

    def upload_dataset(self, name, text, datatype="auto"):
        target = {"destination": {"type": "hdas"}, "elements": [_build_upload_element(name, text, datatype)]}
        return {"src": "hda", "id": self._upload_target(target)["outputs"][0]["id"]}

    def upload_list(self, texts, datatype="auto"):
        elements = [_build_upload_element(name, text, datatype) for name, text in texts.items()]
        target = {"destination": {"type": "hdca"}, "collection_type": "list", "name": "List", "elements": elements}
        return {"src": "hdca", "id": self._upload_target(target)["output_collections"][0]["id"]}

    def _upload_target(self, target):
        response = self.call_api("tools/fetch", {"history_id": self.id, "targets": [target]})
        self._wait_for_job(response["jobs"][0]["id"])
        return response

    def run_tool(self, tool, inputs):
        """Run `tool` and return the finished job. Parameters absent from `inputs` take their defaults."""
        response = self.call_api("tools", {"history_id": self.id, "tool_id": f"chromlineage_{tool}", "inputs": inputs})
        return self._wait_for_job(response["jobs"][0]["id"])

    def _wait_for_job(self, job_id):
        wait_until(lambda: self.call_api(f"jobs/{job_id}")["state"] in TERMINAL_STATES)
        return self.call_api(f"jobs/{job_id}?full=true")

    def import_workflow(self, name):
        return self.call_api("workflows", {"workflow": json.loads(WORKFLOWS[name].read_text())})["id"]

    def invoke_workflow(self, name, inputs):
        """Run the workflow `name` and return the finished invocation."""
        request = {"history_id": self.id, "inputs": inputs, "inputs_by": "name"}
        path = f"invocations/{self.call_api(f'workflows/{self.import_workflow(name)}/invocations', request)['id']}"
        wait_until(lambda: self.call_api(path)["state"] not in ("new", "ready"))
        wait_until(lambda: self.call_api(f"{path}/jobs_summary")["states"].keys() <= TERMINAL_STATES)
        return self.call_api(path)

    def read_text(self, dataset):
        return self.call_api(f"datasets/{dataset['id']}/get_content_as_text")["item_data"]

    def get_details(self, dataset):
        return self.call_api(f"datasets/{dataset['id']}")


def _build_upload_element(name, text, datatype):
    return {"src": "pasted", "paste_content": text, "name": name, "ext": datatype}
