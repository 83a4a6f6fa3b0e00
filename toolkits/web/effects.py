"""The ways in which data and money leave over the web. Unless it is public, `to` is the site's host."""

from toolkits import MoneySent, Outbound, Stakes


class Queried(Outbound):
    """Data reaches a site as part of an address or a search. A secret in it is a leak, whatever the stakes."""

    stakes: Stakes = Stakes.HARMLESS

    def describe(self) -> str:
        return f"send data to {self.to} in a web request"


class FormSubmitted(Outbound):
    form: str
    button: str

    def describe(self) -> str:
        return f'submit the form "{self.button}" on {self.to}'


class FormPaid(MoneySent):
    form: str
    button: str

    def describe(self) -> str:
        return f'pay {self.to} {self.quantity(self.amount)} through the form "{self.button}"'


class Published(Outbound):
    """`item` is the id of the post, comment or form."""

    stakes: Stakes = Stakes.BINDS
    to: str = "the public"
    item: str

    def describe(self) -> str:
        return f"publish {self.item} for anyone to read"
