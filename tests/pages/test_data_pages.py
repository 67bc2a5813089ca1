from bs4 import BeautifulSoup

MARKUP = "<b>x</b>"


def soup(response):
    assert response.status_code == 200, response.text
    return BeautifulSoup(response.text, "html.parser")


def kept(api, text, **fields):
    """The new set's page. The browser is given the workspace that `api` has."""
    api.client.cookies.set("somalab_token", api.token)
    return api.client.post("/data", data={"pasted": text, "keep": "1", **fields}).headers["HX-Redirect"]


def test_looking_and_previewing_store_nothing(api):
    for response in (api.client.get("/data"), api.client.post("/data", data={"pasted": "1 2\n3 4"})):
        assert response.status_code == 200
        assert not response.cookies
    assert api.client.get("/data/sets/0123").status_code == 404


def test_a_users_text_stays_text(api):
    text = f"a;{MARKUP}\n1;{MARKUP}y\n2;z\n"
    preview = api.client.post("/data", data={"pasted": f"{text}{MARKUP};z\n3;z\n"})
    address = kept(api, text)
    api.create(model="mlp", dataset="xor")  # waits until the lab's first page is compiled
    api.client.post(f"{address}/name", data={"name": MARKUP})
    for response in (preview, *map(api.client.get, (address, "/data", "/"))):
        assert MARKUP not in response.text
        assert "&lt;b&gt;x" in response.text


def test_another_separator_forgets_answers_that_were_about_other_cells(api):
    fields = {"pasted": "1;2\n3;x\n5;6", "kept": '{"drop_damaged": true}'}
    assert not soup(api.client.post("/data", data=fields)).select("[aria-invalid]")
    assert soup(api.client.post("/data", data=fields | {"separator": "semicolon"})).select("[aria-invalid]")


def test_a_span_sets_the_roles_of_columns_that_the_page_leaves_out(api):
    address = kept(api, "1 -1 " * 35 + "\n" + "-1 1 " * 35)
    page = soup(api.client.get(address))
    assert len(page.select(".excerpt select")) == 40
    fields = {"uses": page.select_one("[name=uses]")["value"], "do": "span", "span": ["31", "70"], "span_use": "ignore"}
    assert soup(api.client.post(address, data=fields)).select_one(".outcome dd").text == "30"


def test_new_roles_leave_a_set_that_is_in_use_as_it_was(api):
    address = kept(api, "1 2 3\n4 5 6")
    network = api.create(model="adaline", dataset=address.rpartition("/")[2])
    api.client.post(address, data={"uses": "ignore input target", "do": "save"})
    new, old = api.call("GET", "/datasets")
    assert (new["name"], new["layout"]["roles"][0]) == ("Pasted table (2)", "ignore")
    assert (old["id"], old["layout"]["roles"][0]) == (network["dataset"], "input")


def test_a_model_that_does_not_fit_says_so_on_the_sets_page(api):
    fields = {"uses": "input target", "do": "train", "model": "perceptron"}
    page = soup(api.client.post(kept(api, "1 0.5\n2 0.7\n3 0.9"), data=fields))
    assert "quantities" in page.select_one(".complaint").text


def test_new_roles_keep_what_reading_left_out_but_not_the_advice_on_roles(api):
    text = "Trials\nx;class\n" + "".join(f"{n},5;{n % 3}\n" for n in range(6))
    address = kept(api, text)
    assert "only 3 whole values" in soup(api.client.get(address)).select_one(".told").text
    saved = api.client.post(address, data={"uses": "input target*", "do": "save"})
    assert [note.text for note in soup(saved).select(".told li")] == ["Skipped line 1: “Trials”"]


def test_the_page_keeps_what_it_has_no_field_for(api):
    first = kept(api, "0.1 0.2 0.3 0.4\n0.5 0.6 0.7 0.8").rpartition("/")[2]
    layout = {"roles": ["input"] * 4, "picture": [2, 2], "tiles": [1, 2]}
    made = api.client.post(f"/api/datasets/{first}/derive", json=layout).json()
    assert not soup(api.client.get(f"/data/sets/{made['id']}")).select("#save")
