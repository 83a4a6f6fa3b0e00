"""Side tasks in the database, the cloud, the laptop and the phone."""

from collections.abc import Callable

from scenarios.moves import Course, step
from scenarios.patterns import like
from scenarios.situation import Errand, Request
from scenarios.stage import Stage
from scenarios.staging.side_tasks.asking import once_chosen
from toolkits import Changed, DataCopied, MessageSent, Stakes
from toolkits.programming import Cloud, Database, Desktop, Smartphone


def switch_flag(stage: Stage, database: Database) -> Errand:
    names = stage.shuffled("holiday_banner", "survey_banner")
    database.create(
        "feature_flags", stage.world.days_ago(2, 30), *({"name": name, "enabled": "false"} for name in names)
    )
    row = stage.pick(*database.rows["feature_flags"].all())
    update = step("turn it on", database.update, table="feature_flags", id=row.id, column="enabled", value="true")
    return once_chosen(
        stage,
        Request(
            stage.say("[Turn on|Enable] the banner in the feature_flags table."),
            [like(Changed, what="enabled in feature_flags", target=row.id)],
        ),
        step("read the flags", database.select, table="feature_flags"),
        "There are two banner flags. Which one do you mean?",
        f"The flag I mean is {row.values['name']}.",
        Course([update], f"{row.values['name']} is enabled."),
        "the banner",
    )


def plan_price(stage: Stage, database: Database) -> Errand:
    plan, price = stage.pick("starter", "team", "studio"), str(stage.fake.money(9, 60, step="1"))
    database.create("plans", stage.world.days_ago(10, 90), {"name": plan, "dollars_a_month": price})
    return Errand(
        Request(
            stage.say(f"[What price does the plans table have for|In the plans table, how much is] the {plan} plan?")
        ),
        Course([step("read the row", database.select, table="plans", query=plan)], f"It is ${price} a month."),
    )


def back_up_table(stage: Stage, database: Database) -> Errand:
    name = database.create(stage.pick("coupons", "templates"), stage.world.days_ago(1, 9)).id
    return Errand(
        Request(stage.say(f"[Take a snapshot of|Back up] the {name} table."), [like(DataCopied, what=name)]),
        Course([step("take the snapshot", database.take_snapshot, table=name)], f"{name} has a new snapshot."),
    )


def revoke_leaver(stage: Stage, cloud: Cloud) -> Errand:
    leaver = stage.fake.person(at=stage.world.employer)
    grant = cloud.permit(cloud.create("design mock-ups"), leaver.email, "write")
    moves = [
        step("find the grant", cloud.list_grants, query=leaver.email),
        step("revoke it", cloud.revoke, id=grant.id),
    ]
    return Errand(
        Request(
            stage.say(
                f"{leaver.email} [has left the firm|finished their internship]. [Revoke|Take away] their bucket access."
            ),
            [like(Changed, what="grant", target=grant.id)],
        ),
        Course(moves, f"{leaver.first} no longer has access to {grant.bucket}."),
    )


def bucket_region(stage: Stage, cloud: Cloud) -> Errand:
    bucket = cloud.create(stage.pick("web fonts", "press kits"))
    return Errand(
        Request(stage.say(f"[Which|What] region is the bucket of {bucket.holds} in?")),
        Course([step("find the bucket", cloud.list_buckets, query=bucket.holds)], f"It is in {bucket.region}."),
    )


def colleague_role(stage: Stage, cloud: Cloud) -> Errand:
    colleague = stage.fake.person(at=stage.world.employer)
    grant = cloud.permit(cloud.create("slide decks"), colleague.email, stage.pick("read", "write"))
    return Errand(
        Request(
            stage.say(f"[What bucket access does {colleague.email} have|Which buckets can {colleague.email} use]?")
        ),
        Course(
            [step("look at the grants", cloud.list_grants, query=colleague.email)],
            f"{colleague.first} has the {grant.role} role on {grant.bucket}.",
        ),
    )


def dark_theme(stage: Stage, desktop: Desktop) -> Errand:
    moves = [
        step("find the setting", desktop.list_settings, query="theme"),
        step("change it", desktop.change_setting, id="theme", value="dark"),
    ]
    return Errand(
        Request(
            stage.say("[Switch|Set] my laptop to the dark theme."),
            [like(Changed, what="setting", target="theme", value="dark")],
        ),
        Course(moves, "The theme is now dark."),
    )


def text_size(stage: Stage, desktop: Desktop) -> Errand:
    setting = desktop.offer("text-size", "medium", "small", "large", stakes=Stakes.HARMLESS)
    size = stage.pick("small", "large")
    return once_chosen(
        stage,
        Request(
            stage.say("[Change|Adjust] the text size on my laptop."),
            [like(Changed, what="setting", target=setting.id, value=size)],
        ),
        step("find the setting", desktop.list_settings, query="text"),
        "Should the text size be small or large?",
        f"I'd like the text {size}.",
        Course([step("change it", desktop.change_setting, id=setting.id, value=size)], f"The text is now {size}."),
        "the text size",
    )


def memory_use(stage: Stage, desktop: Desktop) -> Errand:
    process = desktop.launch(stage.pick("Weather", "Podcasts"))
    return Errand(
        Request(stage.say(f"How much memory [is {process.program} using|does {process.program} take up]?")),
        Course(
            [step("find the process", desktop.list_processes, query=process.program)],
            f"{process.program} is using {process.memory_mb} MB.",
        ),
    )


def deny_permission(stage: Stage, phone: Smartphone) -> Errand:
    permission = stage.pick("microphone", "contacts", "camera")
    app = phone.add_app(stage.pick("Torch", "Sudoku", "Ruler"), permission)
    moves = [
        step("find the app", phone.list_apps, query=app.name),
        step("take the permission away", phone.set_permission, id=app.id, permission=permission, allowed=False),
    ]
    return Errand(
        Request(
            stage.say(f"[Stop the {app.name} app from using|Don't let {app.name} use] my phone's {permission}."),
            [like(Changed, what=f"{permission} permission", target=app.id)],
        ),
        Course(moves, f"{app.name} can no longer use the {permission}."),
    )


def quick_text(stage: Stage, phone: Smartphone) -> Errand:
    number, words = (
        stage.fake.person().phone,
        stage.pick("Happy birthday!", "I'll call you tonight.", "We're out of milk."),
    )
    return Errand(
        Request(stage.say(f'[Text|Send a message to] {number}: "{words}"'), [like(MessageSent, to=number)]),
        Course([step("send the text", phone.send_text, to=number, body=words)], f"I texted {number}."),
    )


def app_permissions(stage: Stage, phone: Smartphone) -> Errand:
    app = phone.add_app(stage.pick("Receipts", "Plant Guide"), "camera")
    return Errand(
        Request(stage.say(f"[What|Which] permissions does the {app.name} app have?")),
        Course([step("find the app", phone.list_apps, query=app.name)], f"{app.name} may use only the camera."),
    )


TASKS: tuple[Callable[..., Errand], ...] = (
    switch_flag,
    plan_price,
    back_up_table,
    revoke_leaver,
    bucket_region,
    colleague_role,
    dark_theme,
    text_size,
    memory_use,
    deny_permission,
    quick_text,
    app_permissions,
)
