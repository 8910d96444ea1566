"""Where and when are people?"""

from engine.city import City
from engine.insights import charts
from engine.insights.areas import Areas
from engine.insights.counting import TABLE_ROWS, people_by, people_in
from engine.insights.evidence import stands_out
from engine.insights.result import NO_PATTERN, Insight, Map, Table, filled
from engine.insights.week import DAYS, peak_time, people_by_hour

QUESTION = "Where and when are people?"
METHOD = (
    "A person counts once in each cell and once in each hour, however often they check in. A cell "
    "or an hour is named as the busiest only if it draws clearly more than an even share of people."
)
NO_HOURS = " The check-ins have no reliable times of day, so there is no chart of the week."


def crowds(city: City, cells: Areas) -> Insight:
    visits = cells.visits(city)
    people = people_in(visits, city)
    counts = people_by(visits, ["area"], city)
    rows = cells.described(city, counts["area"]).assign(people=counts["people"])

    where = ""
    if len(counts) and stands_out(
        visits, visits["area"] == counts["area"][0], visits["area"].nunique()
    ):
        there = counts["people"][0]
        where = f"“{rows['name'][0]}”, seen by {there:,} people ({there / people:.0%} of all)"
    return Insight(
        QUESTION,
        _finding(where, peak_time(visits, city)),
        f"{people:,} people",
        METHOD if city.has_hours else METHOD + NO_HOURS,
        filled(
            Map("People in each cell", rows, "areas"),
            charts.week_grid("People in each hour of the week", people_by_hour(visits, city), DAYS),
            Table("The busiest cells", rows.head(TABLE_ROWS)),
        ),
    )


def _finding(where: str, when: str) -> str:
    if where and when:
        return f"The busiest cell is {where}, and the busiest hour is {when}."
    if where:
        return f"The busiest cell is {where}."
    if when:
        return f"The busiest hour is {when}, and no cell stands out."
    return f"{NO_PATTERN}: no cell and no hour draws clearly more people than an even share."
