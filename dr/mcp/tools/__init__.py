"""The tools, by stage of a study. Each is a thin caller of the public API, and its docstring is its description."""

from dr.mcp.tools.correcting import CorrectingTools
from dr.mcp.tools.gathering import GatheringTools
from dr.mcp.tools.planning import PlanningTools
from dr.mcp.tools.reading import ReadingTools
from dr.mcp.tools.verifying import VerifyingTools
from dr.mcp.tools.writing import WritingTools

GROUPS = (PlanningTools, GatheringTools, ReadingTools, CorrectingTools, WritingTools, VerifyingTools)
