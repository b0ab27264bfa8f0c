<tool id="chromlineage_locus_cluster" name="chromlineage locus-cluster" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>clusters loci that are open in the same cell types</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/locus_cluster.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-locus-cluster"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@LINK_INPUTS@
@COMMAND@
    -o out &&
@ZIP_RESULTS@
    ]]></command>
    <inputs>
        <expand macro="--calls"/>
        <expand macro="--levels"/>
        <expand macro="--tree"/>
        <expand macro="--resolution"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="archive"/>
        <expand macro="profiles.tsv"/>
        <expand macro="groups.tsv"/>
    </outputs>
    <tests>
        <!-- The planted myeloid programme is a cluster: open in Mono and closed in NK. -->
        <test expect_num_outputs="3">
            <param name="calls" value="calls.tsv" ftype="tabular"/>
            <section name="advanced">
                <param name="fdr" value="0.05"/>
                <param name="seed" value="7"/>
            </section>
            <output name="groups">
                <assert_contents>
                    <has_line_matching expression=".*\tubiquitous\t.*" min="150" max="260"/>
                </assert_contents>
            </output>
            <output name="profiles">
                <assert_contents>
                    <has_text_matching expression="(L\d+)\tMono\t1\d\d\t0\.[7-9].*\n(\1\t.*\n)*\1\tNK\t\d+\t0\.[01]"/>
                </assert_contents>
            </output>
            <output name="archive">
                <assert_contents>
                    <has_archive_member path="summary.json">
                        <has_text text="&quot;seed&quot;: 7"/>
                    </has_archive_member>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds programmes: sets of loci that are open in the same cell types. Two loci are joined when they share more open
cell types than chance would give, and the resulting graph is cut into clusters (George et al. 2021). It tolerates
noisy calls, and suits studies with ten or more cell types. With fewer, see *chromlineage snapshot-index*.

**What to give it**

The calls from *chromlineage binarize*. Add the levels from *chromlineage levels*, so that the clusters do not follow
sequencing depth, and your tree, so that they can be named after its lineages.

**How to read the result**

**Locus clusters** gives each locus its group: ``L1`` is the largest cluster, ``ubiquitous`` loci are open nearly
everywhere, ``specific_1`` and so on hold the loci of one cell type or a small clade, and ``.`` marks loci without a
group. ``group_name`` says where a group is open, such as "B lineage" or "all but Ery". ``confidence`` runs from 0 to 1.
Give this table to *tree-cocluster*, *enrichment* or *summarize*.

**Accessibility profile of each cluster** is the share of a cluster's loci that are open in each cell type.

@ARCHIVE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
