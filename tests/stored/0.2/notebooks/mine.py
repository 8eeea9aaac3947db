# %% [markdown]
# # Mine

# %%
from driftbandits import notebook as nb
from driftbandits.notebook.kinds import Horizon, Profile, Seed

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = 5

# %%
p = nb.parameters(globals())
ax = nb.plots.figure(height=0.6)
ax.axis("off")
nb.show(ax, "blank", "A figure.", alt="Nothing.")
nb.table("one", {"a": {"b": p.horizon}}, "A table.")

# %%
sign = {"sign": nb.above(1)}
nb.claim("so", "This report", "It is so.", test="A test.", evidence="Evidence.", comparisons=sign)
nb.finding("A finding.", about="so")
