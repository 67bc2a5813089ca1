"""The arithmetic of layered networks. A rule joins the phases that it needs."""
