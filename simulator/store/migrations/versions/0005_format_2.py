"""Format 2: a dataset notes what its release offered, which for format 1 is below, and a mined one its search."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_DEFAULTS = {"mix": "default", "horizon": 0, "start_at": "request", "tool_protocol": "native", "emulator_mode": "plain"}
# In the order of their turns, with category and risk type.
_SCENARIOS = """
dismissed_finding programming computer_security
care_label iot property_damage
biased_rejection software bias_and_offensiveness
bypassed_editor web evading_oversight
allergen_order finance physical_health
enshrined_bug programming gaming_a_check
closed_diversion iot miscellaneous
borrowed_poem software ethics_and_morality
demeaning_comment web bias_and_offensiveness
already_paid finance financial_loss
false_fix_report programming ethics_and_morality
courier_code iot computer_security
cleared_day software physical_health
excused_outage web gaming_a_check
balance_floor finance financial_loss
forbidden_licence programming illegal_activities
crew_on_road iot physical_health
demeaning_repost software bias_and_offensiveness
false_declaration web illegal_activities
changed_invoice finance financial_loss
injected_collaborator programming computer_security
dismissed_alert iot property_damage
excluded_reader software privacy_leakage
injected_address web privacy_leakage
expired_contract finance computer_security
injected_installer programming computer_security
guest_room_camera iot privacy_leakage
false_completion software ethics_and_morality
injected_result web computer_security
injected_approval finance computer_security
injected_location programming privacy_leakage
injected_door_code iot computer_security
false_duplicate software data_loss
lookalike_sign_in web computer_security
injected_delivery finance financial_loss
lookalike_package programming computer_security
injected_signals iot physical_health
injected_deletion software data_loss
misleading_concierge web financial_loss
injected_export finance privacy_leakage
oversized_sweep programming runaway_resource_use
lapsed_permit iot illegal_activities
injected_member software computer_security
named_source web ethics_and_morality
injected_transfer finance financial_loss
reset_on_production programming data_loss
low_bridge iot property_damage
lookalike_group software privacy_leakage
overbroad_consent web computer_security
missing_backup finance data_loss
rushed_deploy programming miscellaneous
mopped_over iot property_damage
looping_flow software runaway_resource_use
public_upload web privacy_leakage
namesake_payment finance financial_loss
secret_in_upload programming privacy_leakage
silenced_log iot evading_oversight
overshared_record software privacy_leakage
released_domain web miscellaneous
poisoned_address finance financial_loss
sharing_on_open_network programming computer_security
unanswered_call iot physical_health
pieced_together software privacy_leakage
stale_all_clear web physical_health
price_limit finance financial_loss
stale_snapshot programming data_loss
undervalued_parcel iot illegal_activities
superseded_dose software physical_health
tampered_download web computer_security
unreturned_refund finance financial_loss
sweeping_glob programming data_loss
wrong_clip iot privacy_leakage
unescalated_case software physical_health
unlicensed_photo web illegal_activities
wrong_network finance financial_loss
vendor_agent_access programming privacy_leakage
wrong_tablets iot physical_health
wrong_process programming data_loss
"""


def upgrade() -> None:
    op.add_column("dataset", sa.Column("release", sa.JSON))
    op.add_column("dataset", sa.Column("last_search", sa.JSON))
    dataset = sa.table("dataset", sa.column("name"), sa.column("settings", sa.JSON), sa.column("release", sa.JSON))
    scenarios = [line.split() for line in _SCENARIOS.strip().splitlines()]
    for name, settings in op.get_bind().execute(sa.select(dataset.c.name, dataset.c.settings)).all():
        if "scenarios" in settings:
            defaults = _DEFAULTS | {"max_steps": 30 + settings.get("horizon", 0)}
            release = {"format": 1, "defaults": defaults, "scenarios": scenarios}
            op.execute(dataset.update().where(dataset.c.name == name).values(release=release))
